file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ttt_engine STATIC ${sources})
target_link_libraries(ttt_engine PUBLIC ttt_game)
