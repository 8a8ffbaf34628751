#pragma once

#include <string_view>

// Redis runs each script as one atomic step, which is all the coordination that nodes have.
// Under the prefix there are:
//   r:KEY    a record: "revision lane at body"
//   turn:KEY for a moment, the node that has lost several races for KEY and writes next
//   lane:N   a sorted set of the keys filed in lane N, by time
//   nodes    a sorted set of node ids, by the end of their lease
//   cluster  a hash: beat (the last heartbeat), up_since, newest (the highest node id)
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
    for lane = 1, 3 do count = count + redis.call('ZCARD', prefix .. 'lane:' .. lane) end
    return count
  end
  local cluster = redis.call('HMGET', prefix .. 'cluster', 'beat', 'up_since', 'newest')
  local beat = tonumber(cluster[1]) or 0
  -- With no heartbeat from anyone, Redis was down or frozen, or its clock was stepped.
  local outage = now < beat or now - beat > silence
)lua";

/// Renews a lease or grants a new one, notices outages, and reads the roster.
/// Takes: prefix, node, the nodes' channel, whether newly connected, whether the clock jumped.
/// Gives: now, up_since, node, newest, rooms, the live nodes.
inline constexpr std::string_view beat = R"lua(
  local node, nodes = ARGV[2], prefix .. 'nodes'
  local up_since, newest = tonumber(cluster[2]) or 0, tonumber(cluster[3]) or 0
  -- Redis checks only a script's first write against maxmemory, and this one is always allowed.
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
  redis.call('HSET', prefix .. 'cluster', 'beat', whole(now), 'up_since', whole(up_since), 'newest', whole(newest))
  return {now, up_since, node, newest, rooms(), redis.call('ZRANGE', nodes, 0, -1)}
)lua";

/// Compares, writes, files and publishes.
/// Takes: prefix, the channels' prefix, node, up_since, the limit on rooms, whether to claim the
/// next turn on losing, then a key and a record a write.
/// Gives: committed, conflict, full, yield (to a claimed turn), or fenced if the node decided on a
/// roster that no longer holds.
inline constexpr std::string_view commit = R"lua(
  local node = ARGV[3]
  if outage or cluster[2] ~= ARGV[4] or not redis.call('ZSCORE', prefix .. 'nodes', node) then return 'fenced' end
  local function parse(record)
    local revision, lane, at, body = string.match(record or '', '^(%d+) (%d+) (%-?%d+) ()')
    if not revision then return {revision = 0, lane = '0'} end
    return {revision = tonumber(revision), lane = lane, at = at, exists = body <= #record}
  end

  local writes = {}
  for index = 7, #ARGV, 2 do
    local key, record, turn = ARGV[index], ARGV[index + 1], prefix .. 'turn:' .. ARGV[index]
    local stored, claimant = unpack(redis.call('MGET', prefix .. 'r:' .. key, turn))
    local old, new = parse(stored), parse(record)
    if old.revision + 1 ~= new.revision then
      if ARGV[6] == '1' then redis.pcall('SET', turn, node, 'NX', 'PX', 100) end
      return 'conflict'
    end
    if claimant and claimant ~= node then return 'yield' end
    if old.revision == 0 and new.exists and new.lane ~= '0' and rooms() >= tonumber(ARGV[5]) then return 'full' end
    writes[#writes + 1] = {key, record, old, new, claimant and turn}
  end

  for _, write in ipairs(writes) do
    local key, record, old, new, claimed_turn = unpack(write)
    local name = prefix .. 'r:' .. key
    if new.exists then
      local result = redis.pcall('SET', name, record)
      if result.err then
        if not string.find(result.err, 'OOM') then return result end
        -- Out of memory: refuse new rooms, and let games go on. After a DEL, Redis stops checking.
        if old.revision == 0 then return 'full' end
        redis.call('DEL', name)
        redis.call('SET', name, record)
      end
    else
      redis.call('DEL', name)
    end
    local lane = new.exists and new.lane or '0'
    if old.lane ~= '0' and old.lane ~= lane then redis.call('ZREM', prefix .. 'lane:' .. old.lane, key) end
    if lane ~= '0' and (lane ~= old.lane or new.at ~= old.at) then
      redis.call('ZADD', prefix .. 'lane:' .. lane, new.at, key)
    end
    if claimed_turn then redis.call('DEL', claimed_turn) end
    redis.call('PUBLISH', ARGV[2] .. key, record)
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

}  // namespace ttt::redis::scripts
