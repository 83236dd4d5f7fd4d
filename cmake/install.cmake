# `cmake --install` gives the command, the static library, its headers and the files of find_package(nonstat).
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/nonstat)
install(TARGETS nonstat_cli)
install(TARGETS nonstat EXPORT nonstat-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/nonstat TYPE INCLUDE)
install(EXPORT nonstat-targets NAMESPACE nonstat:: DESTINATION ${package_dir})
write_basic_package_version_file(nonstat-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/nonstat-config.cmake cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/nonstat-config-version.cmake
  DESTINATION ${package_dir})
