<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.lexiscope.Lexiscope</id>
  <name>Lexiscope</name>
  <summary>See how machines learn language</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Train word vectors and small language models on your own machine, from n-grams to ELMo, GPT and BERT. Ask for
      analogies and next words, see where attention goes, and compare runs fairly.
    </p>
    <p>Lessons test the textbook's claims in front of a class, and students hand in their work as one file.</p>
  </description>
  <launchable type="desktop-id">app.lexiscope.Lexiscope.desktop</launchable>
  <provides>
    <binary>lexiscope</binary>
    <binary>lexiscope-cli</binary>
    <mediatype>application/x-lexiscope-bundle</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
