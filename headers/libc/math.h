#pragma once
double fabs(double);
double sqrt(double);
float fabsf(float);
float sqrtf(float);
