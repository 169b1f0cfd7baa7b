#pragma once
#include <d3d10.h>
