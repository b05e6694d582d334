/* Draws pseudo-random shapes, and prints a checksum of the canvas. */
#include <stdio.h>
#include <stdlib.h>

#include "raster.h"

static Canvas canvas;
static unsigned random_state = 1;

static unsigned next_random(unsigned limit) {
  random_state = random_state * 1664525 + 1013904223;
  return (random_state >> 8) % limit;
}

int main(int argc, char **argv) {
  long shape_count = argc > 1 ? atol(argv[1]) : 20000;
  for (long index = 0; index < shape_count; index++) {
    Shape shape;
    shape.contains = next_random(16) ? circle_contains : diamond_contains;
    shape.x = 16 + next_random(CANVAS_SIZE - 32);
    shape.y = 16 + next_random(CANVAS_SIZE - 32);
    shape.radius = 4 + next_random(12);
    shape.color = next_random(0x1000000);
    if (next_random(13) == 0) shape.color |= 1 << (24 + next_random(4));
    shape.opacity = next_random(257);
    draw_shape(&canvas, &shape);
  }
  unsigned checksum = 0;
  for (int y = 0; y < CANVAS_SIZE; y++)
    for (int x = 0; x < CANVAS_SIZE; x++) checksum = checksum * 31 + canvas.pixels[y][x];
  printf("%ld shapes, checksum %08x\n", shape_count, checksum);
  return 0;
}
