#pragma once

#include <string_view>

// Redis runs each script as one atomic step, which is all the coordination that nodes have.
// Under the prefix there are:
//   r:KEY      a record: "revision lane at body"
//   h:KEY      a list: the record's history, oldest first
//   histories  a set of the keys that have a history
//   games      a hash from such a key to the length at which its history was last counted
//   turn:KEY   for a moment, the node that has lost several races for KEY and writes next
//   lane:N     a sorted set of the keys filed in lane N, by time
//   nodes      a sorted set of node ids, by the end of their lease
//   formats    a hash from a node's id to the highest record format that it reads
//   cluster    a hash: beat (the last heartbeat), up_since, newest (the highest node id), games (the sum of
//              games), and swept and recounted (cursors in histories and in games)
// Older nodes may be running their own scripts on the same keys, which must keep the meaning that those nodes give
// them. Release 1.1 does not count games, and 1.0 knows nothing of histories or formats either.
namespace ttt::redis::scripts {

/// Shared by the scripts below. Lua would print large numbers with an exponent, hence `whole`.
inline constexpr std::string_view prelude = R"lua(
  local prefix = ARGV[1]
  local lease, silence = 5000, 1500
  local time = redis.call('TIME')
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  local function whole(number) return string.format('%.0f', number) end
  local function rooms()
    local count = 0
    for lane = 1, 7 do count = count + redis.call('ZCARD', prefix .. 'lane:' .. lane) end
    return count
  end
  local function count_games(key)
    local games, length = prefix .. 'games', redis.call('LLEN', prefix .. 'h:' .. key)
    local change = length - (tonumber(redis.call('HGET', games, key)) or 0)
    if change == 0 then return end
    if length == 0 then redis.call('HDEL', games, key) else redis.call('HSET', games, key, length) end
    redis.call('HINCRBY', prefix .. 'cluster', 'games', change)
  end
  local function forget_history(key)
    redis.call('DEL', prefix .. 'h:' .. key)
    redis.call('SREM', prefix .. 'histories', key)
    count_games(key)
  end
  local cluster = redis.call('HMGET', prefix .. 'cluster', 'beat', 'up_since', 'newest', 'games', 'swept', 'recounted')
  local beat, games = tonumber(cluster[1]) or 0, tonumber(cluster[4]) or 0
  -- With no heartbeat from anyone, Redis was down or frozen, or its clock was stepped.
  local outage = now < beat or now - beat > silence
)lua";

/// Renews a lease or grants a new one, notices outages, and reads the roster.
/// Takes: prefix, node, the nodes' channel, whether newly connected, whether the clock jumped, the node's format.
/// Gives: now, up_since, node, newest, rooms, the live nodes, the highest format that they all read, games.
inline constexpr std::string_view beat = R"lua(
  local node, nodes = ARGV[2], prefix .. 'nodes'
  local up_since, newest = tonumber(cluster[2]) or 0, tonumber(cluster[3]) or 0
  -- Redis checks only a script's first write against maxmemory, and always allows a removal. This one removes
  -- nothing, and lets the writes below through when Redis is full.
  redis.call('ZREM', nodes, '')
  -- If no node is connected then nobody was being served, however short the gap.
  if ARGV[4] == '1' and redis.call('PUBSUB', 'NUMSUB', ARGV[3])[2] == 0 then outage = true end
  if outage or ARGV[5] == '1' then
    up_since = now == up_since and now + 1 or now
    -- Nobody could renew meanwhile, so nobody is held to have died of it.
    for _, other in ipairs(redis.call('ZRANGE', nodes, 0, -1)) do redis.call('ZADD', nodes, whole(now + lease), other) end
  end
  redis.call('ZREMRANGEBYSCORE', nodes, '-inf', whole(now))
  if not redis.call('ZSCORE', nodes, node) then
    newest = math.max(newest + 1, now)
    node = whole(newest)
  end
  redis.call('ZADD', nodes, whole(now + lease), node)

  local alive, formats, common_format = redis.call('ZRANGE', nodes, 0, -1), prefix .. 'formats', 255
  redis.call('HSET', formats, node, ARGV[6])
  for _, other in ipairs(redis.call('HKEYS', formats)) do
    if not redis.call('ZSCORE', nodes, other) then redis.call('HDEL', formats, other) end
  end
  -- A 1.0 node does not say what it reads.
  for _, format in ipairs(redis.call('HMGET', formats, unpack(alive))) do
    common_format = math.min(common_format, tonumber(format) or 1)
  end

  -- A 1.0 node deletes a room and leaves its history, so each beat looks at a few histories in turn. A time to
  -- live would not do: such a node can also keep a room alive without renewing it.
  local swept, keys = unpack(redis.call('SSCAN', prefix .. 'histories', cluster[5] or 0))
  for _, key in ipairs(keys) do
    if redis.call('EXISTS', prefix .. 'r:' .. key) == 0 then forget_history(key) else count_games(key) end
  end
  -- A 1.1 node deletes a history and leaves its count.
  local recounted, counts = unpack(redis.call('HSCAN', prefix .. 'games', cluster[6] or 0))
  for index = 1, #counts, 2 do count_games(counts[index]) end

  redis.call('HSET', prefix .. 'cluster', 'beat', whole(now), 'up_since', whole(up_since), 'newest', whole(newest),
             'swept', swept, 'recounted', recounted)
  return {now, up_since, node, newest, rooms(), alive, common_format, games}
)lua";

/// Compares, writes, files and publishes.
/// Takes: prefix, the channels' prefix, node, up_since, the limit on rooms, whether to claim the
/// next turn on losing, the limit on games if it needs space for one, the number of writes, a key and a record for
/// each write, and then a key, a body and a limit for each entry in a history.
/// Gives: committed, conflict, full, full_of_games, yield (to a claimed turn), or fenced if the node decided on a
/// roster that no longer holds.
inline constexpr std::string_view commit = R"lua(
  local node = ARGV[3]
  if outage or cluster[2] ~= ARGV[4] or not redis.call('ZSCORE', prefix .. 'nodes', node) then return 'fenced' end
  local function parse(record)
    local revision, lane, at, body = string.match(record or '', '^(%d+) (%d+) (%-?%d+) ()')
    if not revision then return {revision = 0, lane = '0'} end
    return {revision = tonumber(revision), lane = lane, at = at, exists = body <= #record}
  end

  local writes, rooms_added, first_entry = {}, 0, 9 + 2 * ARGV[8]
  for index = 9, first_entry - 1, 2 do
    local key, record, turn = ARGV[index], ARGV[index + 1], prefix .. 'turn:' .. ARGV[index]
    local stored, claimant = unpack(redis.call('MGET', prefix .. 'r:' .. key, turn))
    local old, new = parse(stored), parse(record)
    if old.revision + 1 ~= new.revision then
      if ARGV[6] == '1' then redis.pcall('SET', turn, node, 'NX', 'PX', 100) end
      return 'conflict'
    end
    if claimant and claimant ~= node then return 'yield' end
    if new.exists and new.lane ~= '0' then rooms_added = rooms_added + 1 end
    if old.lane ~= '0' then rooms_added = rooms_added - 1 end
    writes[#writes + 1] = {key, record, old, new, claimant and turn}
  end
  if rooms_added > 0 and rooms() + rooms_added > tonumber(ARGV[5]) then return 'full' end
  local most_games = tonumber(ARGV[7])
  if most_games and games >= most_games then return 'full_of_games' end

  for _, write in ipairs(writes) do
    local key, record, old, new, claimed_turn = unpack(write)
    local name = prefix .. 'r:' .. key
    if new.exists then
      local result = redis.pcall('SET', name, record)
      if result.err then
        if not string.find(result.err, 'OOM') then return result end
        -- Out of memory: refuse new rooms and games, and let the rest go on. After a DEL, Redis stops checking.
        if rooms_added > 0 then return 'full' end
        if most_games then return 'full_of_games' end
        redis.call('DEL', name)
        redis.call('SET', name, record)
      end
    else
      redis.call('DEL', name)
    end
    if old.revision == 0 or not new.exists then forget_history(key) end
    local lane = new.exists and new.lane or '0'
    if old.lane ~= '0' and old.lane ~= lane then redis.call('ZREM', prefix .. 'lane:' .. old.lane, key) end
    if lane ~= '0' and (lane ~= old.lane or new.at ~= old.at) then
      redis.call('ZADD', prefix .. 'lane:' .. lane, new.at, key)
    end
    if claimed_turn then redis.call('DEL', claimed_turn) end
    redis.call('PUBLISH', ARGV[2] .. key, record)
  end
  for index = first_entry, #ARGV, 3 do
    local history, limit = prefix .. 'h:' .. ARGV[index], ARGV[index + 2]
    local length = redis.call('RPUSH', history, ARGV[index + 1])
    if length == 1 then redis.call('SADD', prefix .. 'histories', ARGV[index]) end
    if length > tonumber(limit) then redis.call('LTRIM', history, '-' .. limit, -1) else count_games(ARGV[index]) end
  end
  -- Heartbeats can queue behind commits, and a busy Redis is not a frozen one.
  if now - beat > silence / 3 then redis.call('HSET', prefix .. 'cluster', 'beat', whole(now)) end
  return 'committed'
)lua";

/// Lists what is due, and unfiles records that were evicted or damaged so that they block nothing.
/// Takes: prefix, lane, until, limit.
inline constexpr std::string_view due = R"lua(
  local lane, found = prefix .. 'lane:' .. ARGV[2], {}
  for _, key in ipairs(redis.call('ZRANGEBYSCORE', lane, '-inf', ARGV[3], 'LIMIT', 0, ARGV[4])) do
    local filed_in = string.match(redis.call('GET', prefix .. 'r:' .. key) or '', '^%d+ (%d+) %-?%d+ .')
    if filed_in == ARGV[2] then found[#found + 1] = key else redis.call('ZREM', lane, key) end
    if not filed_in then redis.call('DEL', prefix .. 'r:' .. key) end
  end
  return found
)lua";

/// Reads part of a history. One that has outlived its record, and has not been swept away yet, reads as empty.
/// Takes: prefix, key, the first index, the last.
inline constexpr std::string_view history = R"lua(
  if redis.call('EXISTS', prefix .. 'r:' .. ARGV[2]) == 0 then return {} end
  return redis.call('LRANGE', prefix .. 'h:' .. ARGV[2], ARGV[3], ARGV[4])
)lua";

}  // namespace ttt::redis::scripts
