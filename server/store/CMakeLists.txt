add_library(ttt_store STATIC
  memory/memory_store.cpp memory/record_table.cpp
  redis/connection.cpp redis/link.cpp redis/redis_store.cpp
  sqlite/database.cpp sqlite/format.cpp sqlite/journal_page.cpp sqlite/ledger.cpp sqlite/sqlite_store.cpp)
target_link_libraries(ttt_store PUBLIC ttt_base Boost::headers Threads::Threads
                                PRIVATE PkgConfig::hiredis PkgConfig::sodium SQLite::SQLite3 spdlog::spdlog fmt::fmt)
