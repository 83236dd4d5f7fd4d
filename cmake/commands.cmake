# Each file src/command/commands/NAME.cpp defines `Command NAME_command()`. This lists them for the registry, so
# that a new command is one new file.
file(GLOB command_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/command/commands/*.cpp)
set(command_list "")
foreach(file IN LISTS command_files)
  cmake_path(GET file STEM name)
  string(APPEND command_list "NONSTAT_COMMAND(${name}_command)\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/command_list.inc CONTENT "${command_list}")
