#include "raster.h"

#include <stdio.h>
#include <stdlib.h>

int circle_contains(const Shape *shape, int dx, int dy) { return dx * dx + dy * dy <= shape->radius * shape->radius; }

int diamond_contains(const Shape *shape, int dx, int dy) { return abs(dx) + abs(dy) <= shape->radius; }

__attribute__((noinline)) static unsigned apply_effect(unsigned rgb, int effect) { return rgb >> effect ^ 0x555555; }

/* The checks almost never fail and effects are rare, so control height reduction can merge their tests. */
__attribute__((noinline)) static void blend_pixel(Canvas *canvas, int x, int y, unsigned color, unsigned opacity) {
  if (opacity > 256) {
    fprintf(stderr, "opacity %u is out of range\n", opacity);
    opacity = 256;
  }
  if (x < 0) fprintf(stderr, "column %d wraps around\n", x);
  if (y < 0) fprintf(stderr, "row %d wraps around\n", y);
  /* The top byte of a color selects its effects. */
  unsigned rgb = color & 0xffffff;
  if (color & 1 << 24) rgb = apply_effect(rgb, 1);
  if (color & 1 << 25) rgb = apply_effect(rgb, 2);
  if (color & 1 << 26) rgb = apply_effect(rgb, 3);
  if (color & 1 << 27) rgb = apply_effect(rgb, 4);
  unsigned *pixel = &canvas->pixels[(unsigned)y % CANVAS_SIZE][(unsigned)x % CANVAS_SIZE];
  *pixel = (*pixel * (256 - opacity) + rgb * opacity) >> 8;
}

void draw_shape(Canvas *canvas, const Shape *shape) {
  for (int dy = -shape->radius; dy <= shape->radius; dy++)
    for (int dx = -shape->radius; dx <= shape->radius; dx++)
      if (shape->contains(shape, dx, dy)) blend_pixel(canvas, shape->x + dx, shape->y + dy, shape->color, shape->opacity);
}
