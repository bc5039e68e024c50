// The chat page's own words, in the language of `?lang=` or else of the browser.

const WORDS = {
  en: {
    bot: "Assistant",
    botStatus: "Automated assistant",
    queueStatus: "Waiting for a person…",
    agentStatus: "A person from our team",
    welcome: "Ask anything to get started.",
    placeholder: "Write a message",
    send: "Send",
    end: "End chat",
    restart: "New chat",
    waiting: "Someone will be with you soon.",
    back: "Back to the assistant",
    offline: "Reconnecting…",
    sending: "Sending…",
    unsaved: "Not saved yet",
    refused: "Not sent",
    rate: "How was this chat?",
    stars: (count) => `${count} out of 5`,
    thanks: "Thank you for your rating.",
  },
  zh: {
    bot: "智能助手",
    botStatus: "自动回复",
    queueStatus: "正在等待人工客服…",
    agentStatus: "人工客服",
    welcome: "请输入您的问题。",
    placeholder: "输入消息",
    send: "发送",
    end: "结束对话",
    restart: "新对话",
    waiting: "客服很快就来。",
    back: "返回智能助手",
    offline: "正在重新连接…",
    sending: "发送中…",
    unsaved: "尚未保存",
    refused: "未发送",
    rate: "您对本次对话满意吗？",
    stars: (count) => `${count} 分，满分 5 分`,
    thanks: "感谢您的评价。",
  },
};

const wanted = new URLSearchParams(location.search).get("lang") ?? navigator.language;
export const language = wanted.toLowerCase().startsWith("zh") ? "zh" : "en";
export const words = WORDS[language];
