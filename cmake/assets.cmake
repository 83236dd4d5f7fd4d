# Turns each file in src/report/assets/ into a string literal, NAME.inc, that a source file can include.
file(GLOB asset_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/report/assets/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset_files})
foreach(file IN LISTS asset_files)
  cmake_path(GET file FILENAME name)
  file(READ ${file} text)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${name}.inc CONTENT [[R"asset(@text@)asset"]] @ONLY)
endforeach()

# The weights of the default forecast, as one string literal.
set(rule_file ${PROJECT_SOURCE_DIR}/src/forecast/rule.bin)
set(rule_bytes ${PROJECT_BINARY_DIR}/generated/rule.bin.inc)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rule_file})
if(${rule_file} IS_NEWER_THAN ${rule_bytes})
  file(READ ${rule_file} digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")
  file(WRITE ${rule_bytes} "\"${escaped}\"\n")
endif()
