// The labelling page's words. The server sends the rubric in English.

import { language } from "./agent-words.js";
import { filled } from "./ui.js";

const en = {
  saved: "Labelled: {count}",
  unsaved: "Not saved yet: {count}. {cause}",
  loading: "Choosing turns…",
  finished: "Nothing is left to label",
  finishedNote: "New chats will bring more. To use the labels, name the desk's database in rasa-ssa train.",
  retry: "Try again",
  marksFirst: "Set any marks first. A grade saves the turn and opens the next.",
  anger: "Angry at us",
  request: "Asks for a person",
  back: "Back",
  skip: "Skip",
  grade: "Grade {grade}",
};

const zh = {
  saved: "已标注：{count}",
  unsaved: "尚未保存：{count}。{cause}",
  loading: "正在挑选消息…",
  finished: "没有待标注的消息了",
  finishedNote: "新的对话会带来更多消息。把工作台的数据库传给 rasa-ssa train，即可使用这些标注。",
  retry: "重试",
  marksFirst: "请先选择标记。打分后即保存，并打开下一条。",
  anger: "对我们发火",
  request: "要求转人工",
  back: "上一条",
  skip: "跳过",
  grade: "{grade} 分",
  rubric: {
    question: "十位评审中，有几位会看出顾客对产品、问题或服务感到失望、烦躁或愤怒？只看这条消息和它之前的内容。",
    grades: {
      "0": "提问、回答、提供信息、“好的”、例行的“谢谢”、闲聊",
      "1-2": "略有迹象：小障碍，稍显着急或困惑",
      "3-4": "平静地报告故障；单纯的纠正",
      "5-6": "办法没用；重复被忽略的话；礼貌的失望；不耐烦",
      "7-8": "明显的烦躁、厌倦、讽刺、指责、放弃",
      "9": "辱骂、对客服或产品说脏话、威胁",
      P: "明显满意：真诚的感谢、称赞、“解决了！”",
    },
    advice: "上下文很重要：答错之后的“我说的是周二”是 5-6 分，无用回答之后的“真是谢谢你啊”是 7 分。为别的事难过、开场时着急、顾客自己的口误，都不算对服务不满：0-3 分。",
    marks: {
      anger: "针对客服、公司或产品的敌意、辱骂、指责、尖刻讽刺或威胁，仅凭这一条就该由人工介入。",
      request: "要求转人工或找主管，或接受了转人工的提议。",
    },
  },
};

const words = language === "zh" ? zh : en;

export const say = (key, values) => filled(words[key], values);
export const translatedRubric = words.rubric;
