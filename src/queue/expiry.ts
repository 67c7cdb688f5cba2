import type { Redis } from "ioredis";

/** How long a key outlives the last coordinator that renewed it. */
export const KEYS_LAST_SECONDS = 60;

/** Stands in for `redis.call` in the script that follows it. */
const PRELUDE = `
local server = redis
local function expiring(key)
  if key and server.call("TTL", key) == -1 then server.call("EXPIRE", key, ${KEYS_LAST_SECONDS}) end
end
local redis = setmetatable({}, { __index = server })
function redis.call(command, ...)
  local result = server.call(command, ...)
  local key, destination = ...
  expiring(key)
  if command == "RPOPLPUSH" then expiring(destination) end
  return result
end
`;

/**
 * BullMQ writes through Lua scripts, and has no expiry of its own. On this client each key gets one in the very script
 * that makes it, so there is no moment at which a kill could leave a key for ever.
 */
export function withExpiringKeys(client: Redis): Redis {
  const define = client.defineCommand.bind(client);
  client.defineCommand = (name, { lua, ...rest }) => define(name, { ...rest, lua: PRELUDE + lua });
  return client;
}
