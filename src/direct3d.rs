//! The one type of Direct3D's that both OpenCL and CUDA take. Neither's feature enables the other's.

opaque! {
    /// Direct3D 9's interface of this name.
    pub struct IDirect3DVertexBuffer9;
}
