find_package(GTest REQUIRED)
find_package(pugixml REQUIRED)

# The time is spent in the library, so the tests themselves are compiled for a quick build.
add_compile_options(-O0)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_support PRIVATE
  NONSTAT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" NONSTAT_PROGRAM="$<TARGET_FILE:nonstat_cli>")
target_link_libraries(test_support PUBLIC nonstat GTest::gmock_main ${NONSTAT_DEPENDENCIES})

# One program for each folder: FOLDER_test.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
foreach(source IN LISTS test_sources)
  cmake_path(GET source PARENT_PATH folder)
  if(NOT TARGET ${folder}_test)
    add_executable(${folder}_test)
    target_link_libraries(${folder}_test PRIVATE test_support)
    add_test(NAME ${folder} COMMAND ${folder}_test --gtest_brief=1)
  endif()
  target_sources(${folder}_test PRIVATE ${source})
endforeach()
target_link_libraries(report_test PRIVATE pugixml::pugixml)
add_dependencies(command_test nonstat_cli)
add_dependencies(report_test nonstat_cli)
