# One target a folder, each using only those before it.
add_library(ttt_base INTERFACE)
target_include_directories(ttt_base INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

foreach(folder game engine room record store hub net app)
  add_subdirectory(${folder})
endforeach()
