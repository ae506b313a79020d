"""The main job: melody and prominence tiers for a corpus, keeping the user's corrections."""
