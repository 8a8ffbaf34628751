# The benchmark's two programs. Neither shares code with the server that they measure.
add_executable(ttt-load native/load_main.cpp native/load.cpp native/room.cpp native/connection.cpp)
target_link_libraries(ttt-load PRIVATE CLI11::CLI11 fmt::fmt)

add_executable(ttt-floor native/floor.cpp)
target_link_libraries(ttt-floor PRIVATE fmt::fmt)

add_custom_target(bench DEPENDS ttt-load ttt-floor)
