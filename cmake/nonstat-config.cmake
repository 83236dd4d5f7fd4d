if(NOT TARGET nonstat::nonstat)
  include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/nonstat-targets.cmake)
endif()
