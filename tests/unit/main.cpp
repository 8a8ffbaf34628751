// Only Catch2 2 needs this file.
#define CATCH_CONFIG_MAIN
#include "unit/catch.hpp"
