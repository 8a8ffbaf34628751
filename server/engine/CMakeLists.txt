file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ttt_engine STATIC ${sources})
target_link_libraries(ttt_engine PUBLIC ttt_game)
# A search is too slow to test without optimisation. Fused multiplication rounds differently, which
# would make a seed's play depend on the machine.
target_compile_options(ttt_engine PRIVATE -O2 -ffp-contract=off)
