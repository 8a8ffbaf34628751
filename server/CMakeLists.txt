# One target a folder, each using only those before it.
foreach(folder base game engine room tournament record store hub net app)
  add_subdirectory(${folder})
endforeach()
