execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB binding_sources CONFIGURE_DEPENDS binding/*.cpp)
nanobind_add_module(nonstat_python NB_SUPPRESS_WARNINGS ${binding_sources})
set_target_properties(nonstat_python PROPERTIES OUTPUT_NAME _core)
target_compile_definitions(nonstat_python PRIVATE NONSTAT_VERSION="${PROJECT_VERSION}")
target_link_libraries(nonstat_python PRIVATE nonstat)

install(TARGETS nonstat_python DESTINATION nonstat COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY nonstat DESTINATION . COMPONENT python EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
if(SKBUILD)
  install(TARGETS nonstat_cli DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python EXCLUDE_FROM_ALL)
endif()
