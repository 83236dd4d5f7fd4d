cmake_minimum_required(VERSION 3.25)
project(forecast_file LANGUAGES CXX)

find_package(nonstat 0.1 REQUIRED)

add_executable(forecast_file forecast_file.cpp)
target_link_libraries(forecast_file PRIVATE nonstat::nonstat)
