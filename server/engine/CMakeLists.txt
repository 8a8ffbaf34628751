file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ttt_engine STATIC ${sources})
target_link_libraries(ttt_engine PUBLIC ttt_game)
# A search is too slow to test without optimisation.
target_compile_options(ttt_engine PRIVATE -O2)
# Fused multiplication rounds differently, which would make a seed's play depend on the machine. A square
# root that never sets errno is one instruction.
target_compile_options(ttt_engine PRIVATE -ffp-contract=off -fno-math-errno)
