"""Comments under how-to videos, put together from phrases, with a weak spam filter's scores."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

TOPICS = {
    "Sourdough for beginners": ("loaf", "starter", "oven"),
    "Fixing a bicycle chain": ("chain", "gears", "bike"),
    "Growing tomatoes on a balcony": ("seedlings", "soil", "pots"),
    "Your first guitar chords": ("guitar", "strings", "tuner"),
    "Hanging a shelf that stays up": ("shelf", "drill", "wall plugs"),
}
OPENINGS = (
    *[""] * 5,
    "Great video!",
    "Thanks for this.",
    "Hi everyone.",
    "Wow.",
    "Just found this channel.",
    "Honestly, I was not sure at first.",
    "Watching this for the third time.",
    "Nice work on the {thing}.",
)
ORDINARY = (
    "I tried it with my old {thing} and it worked the first time.",
    "Could you make a follow-up about the {thing}?",
    "The part about the {thing} at minute {small} was exactly what I needed.",
    "Mine went wrong at step {small}. Any idea why?",
    "I think you rushed the bit with the {thing}.",
    "My grandmother did it the same way.",
    "The music is too loud, I can hardly hear you.",
    "It took me {small} tries, but I got there.",
    "Does this work in a cold flat too?",
    "I showed this to my neighbour and now we both do it.",
    "This saved me ${large} that a shop wanted for the same job.",
    "Is the link to the {thing} still in the description? I cannot find it.",
    "Cannot believe that lessons this good are free.",
    "I subscribed, and I will check out the rest of your channel.",
    "Where did you buy the {thing}, and was it cheap?",
    "I work from home, so I had time to try it every day this week.",
    "Do not click the prize links in these replies, they are scams.",
    "Best ${small} I ever spent, my {thing} is like new.",
    "I would pay money for a whole course from you.",
    "Visit a repair cafe if you get stuck, they helped me for free.",
)
SPAM = (
    "I earn ${large} a day from home. Message me to learn how.",
    "Check out my channel and subscribe, I will subscribe back.",
    "You have won a free phone! Click the link in my profile to claim the prize.",
    "Buy cheap followers at {site}.example, {large} for ${small}.",
    "Double your money in {small} days with my trading signals, visit {site}.example.",
    "Best price on a new {thing} at {site}.example, use my code SAVE{small}.",
    "Lonely tonight? My private photos are in my profile.",
    "Lose {small} kilos in a week with one pill. Order now at {site}.example.",
    "Free gift cards for the first {large} people who click my link.",
    "My mentor changed my life. Write to her and she will invest for you too.",
    "Forget this video, my paid course does it better. Sign up at {site}.example.",
    "Instant loans with no checks. Send me your details today.",
)
ENDINGS = (
    *[""] * 6,
    "Thank you!",
    "Cheers.",
    "Good luck, everyone.",
    "Do not miss it!",
    "Really.",
    "Have a nice day.",
)
SITES = ("best-deals", "quick-cash", "top-offers", "fastwin", "mega-shop")


def _written(random: np.random.Generator, size: int, share: float) -> pd.DataFrame:
    rows = []
    for is_spam in random.random(size) < share:
        video = str(random.choice(list(TOPICS)))
        chat = ORDINARY if random.random() < 0.35 else ("",)  # spam hides behind it too
        parts = (OPENINGS, chat, SPAM if is_spam else ORDINARY, ENDINGS)
        text = " ".join(dict.fromkeys(str(random.choice(part)) for part in parts)).format(
            thing=random.choice(TOPICS[video]),
            site=random.choice(SITES),
            small=random.integers(2, 10),
            large=50 * random.integers(2, 20),
        )
        rows.append((video, " ".join(text.split()), "spam" if is_spam else "not spam"))
    return pd.DataFrame(rows, columns=["video", "text", "label"])


def comments(size: int = 9000) -> pd.DataFrame:
    """The filter has seen so few comments that some kinds of spam are new to it."""
    random = np.random.default_rng(3)
    training, table = _written(random, 45, 0.35), _written(random, size, 0.18)
    model = make_pipeline(TfidfVectorizer(), LogisticRegression(alpha=0.1)).fit(
        training.text, training.label == "spam"
    )
    table.insert(0, "comment_id", [f"M{number:05}" for number in range(1, size + 1)])
    table["split"] = np.where(np.arange(size) < size * 2 // 3, "validation", "test")
    return table.assign(score=model.decision_function(table.text).round(4))
