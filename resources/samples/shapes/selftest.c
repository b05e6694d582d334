#include <stdio.h>

#include "raster.h"

static Canvas canvas;

int main(void) {
  Shape diamond = {diamond_contains, 10, 10, 2, 0x123456, 256};
  draw_shape(&canvas, &diamond);
  int has_passed = canvas.pixels[10][12] == 0x123456 && canvas.pixels[12][12] == 0;
  puts(has_passed ? "passed" : "failed");
  return !has_passed;
}
