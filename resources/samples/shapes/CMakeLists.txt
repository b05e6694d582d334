cmake_minimum_required(VERSION 3.16)
project(shapes C)

add_library(raster STATIC raster.c)
add_executable(render render.c)
add_executable(selftest selftest.c)
target_link_libraries(render raster)
target_link_libraries(selftest raster)

enable_testing()
add_test(NAME selftest COMMAND selftest)
