#pragma once

#include "store/sqlite/database.hpp"

namespace ttt::sqlite {

/// Format 2 kept its latest writes in a `journal` table, which a crash left filled. This applies them to
/// `records`, in order, for the migration to format 3. It throws Corruption if the journal is damaged.
void replay_old_journal(Database& database);

}  // namespace ttt::sqlite
