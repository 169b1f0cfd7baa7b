/* The two OpenGL types that cudaGL.h uses. The OpenGL specification fixes both. */
#pragma once
typedef unsigned int GLenum;
typedef unsigned int GLuint;
