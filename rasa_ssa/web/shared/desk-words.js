// How the desk and the report name a case's reason.

export const REASONS = {
  requested: "Asked for a person",
  bot_loop: "Bot is stuck",
  strong_negative: "Angry",
  sustained_negative: "Unhappy",
  low_satisfaction: "Low satisfaction",
  falling_satisfaction: "Falling satisfaction",
  taken_over: "Taken over",
  interrupted: "Bot was interrupted",
  outage: "During an outage",
};

export const capitalised = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
export const reasonName = (reason) => REASONS[reason] ?? capitalised(reason);
