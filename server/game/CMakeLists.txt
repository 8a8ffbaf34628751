file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ttt_game STATIC ${sources})
target_link_libraries(ttt_game PUBLIC ttt_base)
