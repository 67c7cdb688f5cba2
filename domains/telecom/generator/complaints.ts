/** A symptom as a person meets it. None of the words may give away a fault. */
export interface Complaint {
  /** The same moment, told to the customer and said by them. */
  situations: { scenario: string; say: string }[];
  /** What the customer counts as fixed. */
  goal: string;
  /** The same, as the goal of a script. */
  want: string;
  ticket: string;
}

export const NO_SERVICE: Complaint = {
  situations: [
    {
      scenario:
        "You are expecting a call from your doctor's office, and your phone has had no service since breakfast.",
      say: "My phone has had no service since breakfast, and I'm expecting a call from my doctor.",
    },
    {
      scenario: "A delivery driver could not reach you today, and you found that your phone cannot make calls either.",
      say: "Nobody can reach me and I can't make calls. There's no signal at all.",
    },
    {
      scenario: "Your phone sat in a drawer for a week. Now that you need it again, it does not get any signal.",
      say: "I took my phone out of a drawer after a week, and it gets no signal.",
    },
    {
      scenario: "You lent your phone to a visitor last night. Since you got it back, it has had no service.",
      say: "I lent my phone to someone last night, and it has had no service since.",
    },
  ],
  want: "get service on my phone again",
  goal: "The problem is solved when your status bar shows signal again.",
  ticket: "The customer's phone has no service. It is fixed when the status bar shows signal.",
};

export const BAD_DATA: Complaint = {
  situations: [
    {
      scenario: "You have a video meeting in an hour, and the internet on your phone is not good enough to join it.",
      say: "The internet on my phone isn't working properly, and I have a video meeting in an hour.",
    },
    {
      scenario: "You are trying to find your way across town, and the map on your phone will not load.",
      say: "My mobile data isn't working properly. I can't even get a map to load.",
    },
    {
      scenario: "You need to upload a big file for work from your phone, and it is getting nowhere.",
      say: "Something is wrong with my mobile data. A file I have to upload is getting nowhere.",
    },
    {
      scenario: "You wanted to watch a match on your phone, but the stream will not play.",
      say: "I'm trying to watch a match, and the internet on my phone is useless.",
    },
  ],
  want: "get the internet on my phone working",
  goal: "There is no Wi-Fi nearby. The problem is solved only when a speed test rates your mobile data Excellent.",
  ticket: "The customer's mobile data is slow or absent. It is fixed when a speed test is rated Excellent.",
};

export const NO_MMS: Complaint = {
  situations: [
    {
      scenario: "A repair shop asked you to text them a photo of a broken part, and the picture message will not go.",
      say: "I have to text a photo to a repair shop, and the picture message won't send.",
    },
    {
      scenario: "You have been trying since yesterday to text birthday photos to the family, and each one fails.",
      say: "Every picture message I've tried since yesterday has failed.",
    },
    {
      scenario: "Your insurer wants a photo of a dented door by text today, and your messaging app will not send it.",
      say: "My messaging app won't send an MMS, and my insurer needs a photo today.",
    },
    {
      scenario: "You are selling a bicycle and a buyer wants pictures by text, but none of them goes through.",
      say: "I'm selling a bicycle, and none of my picture messages to the buyer goes through.",
    },
  ],
  want: "get my picture messages (MMS) working",
  goal: "The problem is solved when a picture message (MMS) goes out.",
  ticket: "The customer cannot send picture messages (MMS). It is fixed when one goes out.",
};
