#pragma once

enum { CANVAS_SIZE = 256 };

typedef struct Shape Shape;

struct Shape {
  int (*contains)(const Shape *shape, int dx, int dy);
  int x, y, radius;
  unsigned color, opacity;
};

typedef struct {
  unsigned pixels[CANVAS_SIZE][CANVAS_SIZE];
} Canvas;

int circle_contains(const Shape *shape, int dx, int dy);
int diamond_contains(const Shape *shape, int dx, int dy);
void draw_shape(Canvas *canvas, const Shape *shape);
