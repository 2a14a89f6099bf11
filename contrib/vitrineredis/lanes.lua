-- Acquires and releases lanes, in order. Operation i is KEYS[i], with its terms
-- in ARGV[2i-1] and its lease's serial in ARGV[2i]. The reply is an index and a
-- wait for each refusal, the wait negative for a pause. Times are microseconds.
-- docs/replicas.md describes the value of a key.

-- How long a free lane is kept for the owner that has waited longest. Without
-- turns, the replica that had the lane last would nearly always ask first.
local TURN = 50000
local MAX_WAITING = 64

local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]

local function digits(n) return string.format('%.0f', n) end
local function millis(micros) return digits(math.ceil(micros / 1000)) end

-- A batch has few distinct terms, so their text is worked out once.
local function readTerms(text)
  local verb, owner, ttl, interval, pause = string.match(text, '^(%a+) (%S+) (%d+) (%d+) (%d+)$')
  local t = {acquire = verb == 'acquire', owner = owner, ttl = ttl + 0, interval = interval + 0, pause = pause + 0}
  t.holder = ' 0 0 ' .. owner .. ' '
  if t.acquire and t.ttl > 0 then
    t.taken, t.expiry = digits(now + t.ttl) .. t.holder, millis(t.ttl)
  elseif not t.acquire and t.interval > 0 and t.pause == 0 then
    t.freed, t.expiry = '0 ' .. digits(now + t.interval) .. ' 0 - 0', millis(t.interval)
  end
  return t
end

local function freeAt(lane) return math.max(lane.held, lane.gap, lane.paused) end

local function forgottenAt(lane)
  return freeAt(lane) + (#lane.waiting > 0 and TURN or 0)
end

local function decode(value)
  local held, gap, paused, owner, serial, rest = string.match(value or '', '^(%d+) (%d+) (%d+) (%S+) (%d+)(.*)$')
  if held then
    local lane = {held = held + 0, gap = gap + 0, paused = paused + 0, owner = owner, serial = serial, waiting = {}}
    for waiter in string.gmatch(rest, '%S+') do lane.waiting[#lane.waiting + 1] = waiter end
    if forgottenAt(lane) > now then return lane end
  end
  return {held = 0, gap = 0, paused = 0, owner = '-', serial = '0', waiting = {}}
end

-- Returns the new value, or false if there is nothing left to remember.
local function store(key, lane)
  local life = forgottenAt(lane) - now
  if life <= 0 then
    redis.call('DEL', key)
    return false
  end
  local value = string.format('%.0f %.0f %.0f %s %s', lane.held, lane.gap, lane.paused, lane.owner, lane.serial)
  if #lane.waiting > 0 then value = value .. ' ' .. table.concat(lane.waiting, ' ') end
  redis.call('SET', key, value, 'PX', millis(life))
  return value
end

local function joinWaiting(lane, owner)
  for _, waiter in ipairs(lane.waiting) do
    if waiter == owner then return false end
  end
  if #lane.waiting >= MAX_WAITING then return false end
  lane.waiting[#lane.waiting + 1] = owner
  return true
end

-- acquire and release return the wait, and whether the lane has changed.
local function acquire(lane, t, serial)
  if lane.paused > now then return now - lane.paused, false end
  if t.ttl == 0 then return 0, false end

  local held = lane.held > now
  local own = held and lane.owner == t.owner
  if own and serial == lane.serial then return 0, false end -- Sent twice.
  local overtaken = own and serial + 0 < lane.serial + 0
  local first = (lane.waiting[1] or t.owner) == t.owner

  local wait = 0
  if held and (not own or overtaken or not first) then
    wait = lane.held - now
    if t.interval > 0 then wait = math.min(wait, t.interval) end
  elseif not held then
    wait = freeAt(lane) + (first and 0 or TURN) - now
  end
  if wait > 0 then return wait, not overtaken and joinWaiting(lane, t.owner) end

  -- An owner may replace its own lease, whose request is still owed its gap.
  lane.gap = own and math.min(lane.held, now + t.interval) or 0
  lane.held, lane.paused, lane.owner, lane.serial = now + t.ttl, 0, t.owner, serial
  table.remove(lane.waiting, 1)
  return 0, true
end

local function release(lane, t, serial)
  local holds = lane.owner == t.owner and lane.serial == serial
  if holds then
    lane.held, lane.gap, lane.owner, lane.serial = 0, math.max(lane.gap, now + t.interval), '-', '0'
  end
  local extends = t.pause > 0 and now + t.pause > lane.paused
  if extends then lane.paused = now + t.pause end
  return 0, holds or extends
end

local keys, args, call, sub = KEYS, ARGV, redis.call, string.sub
local stored = call('MGET', unpack(keys))
local afterHeld = #digits(now) + 1
local written, known, refusals = {}, {}, {}

for i = 1, #keys do
  local key, text, serial = keys[i], args[2 * i - 1], args[2 * i]
  local t = known[text]
  if not t then
    t = readTerms(text)
    known[text] = t
  end
  local value = written[key]
  if value == nil then value = stored[i] end

  -- The first two branches are short cuts for a lane that nobody else wants.
  if t.taken and not value then
    written[key] = t.taken .. serial
    call('SET', key, written[key], 'PX', t.expiry)
  elseif t.freed and value and sub(value, afterHeld) == t.holder .. serial then
    written[key] = t.freed
    call('SET', key, t.freed, 'PX', t.expiry)
  else
    local lane = decode(value)
    local wait, changed = (t.acquire and acquire or release)(lane, t, serial)
    if changed then written[key] = store(key, lane) end
    if wait ~= 0 then
      refusals[#refusals + 1] = i
      refusals[#refusals + 1] = wait
    end
  end
end
return refusals
