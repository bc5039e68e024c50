// How the desk names things.

const REASONS = {
  requested: "Asked for a person",
  bot_loop: "Bot is stuck",
  strong_negative: "Angry",
  sustained_negative: "Unhappy",
  low_satisfaction: "Low satisfaction",
  falling_satisfaction: "Falling satisfaction",
  taken_over: "Taken over",
};
const CHANNELS = { page: "Chat page", rest: "REST", socketio: "Socket.IO" };

export const OUTCOMES = { handed_back: "Handed back", resolved: "Resolved", left: "Customer left" };

export const capitalised = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
export const reasonName = (reason) => REASONS[reason] ?? capitalised(reason);
export const channelName = (channel) => CHANNELS[channel] ?? capitalised(channel);

export function duration(seconds) {
  const units = [[86400, "d"], [3600, "h"], [60, "min"]];
  const [size, unit] = units.find(([size]) => seconds >= size) ?? [1, "s"];
  return `${Math.max(0, Math.floor(seconds / size))} ${unit}`;
}
