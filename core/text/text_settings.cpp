#include "core/text/text_settings.h"

#include "core/base/strings.h"
#include "core/base/text_reader.h"
#include "core/text/byte_pairs.h"

namespace lexiscope {

Declaration textDeclaration() {
    return {
        Setting{"tokenizer", "Tokeniser", "words",
                "Unicode word breaks, tokens exactly as written between spaces, or single characters."}
            .oneOf({"words", "whitespace", "chars"}),
        Setting{"fold-case", "Fold case", true,
                "Lower-case every token. Off by default unless the tokeniser is words or wordpiece."}
            .asAdvanced(),
        Setting{"punctuation", "Keep punctuation", false,
                "Keep tokens with no letter, digit or emoji. On by default unless the tokeniser is words."}
            .asAdvanced(),
        Setting{"tidy", "Tidy typography", true,
                "With words: undo ligatures, _italics_ and hyphens at line ends, fold İ to i, and end no sentence at "
                "“Mr.”"}
            .asAdvanced(),
        Setting{"sentences", "Sentences", "unicode",
                "Unicode sentence breaks with hard-wrapped lines joined (words and wordpiece only), or one sentence a "
                "line."}
            .oneOf({"unicode", "line"})
            .asAdvanced(),
        Setting{"documents", "Documents", "file",
                "What a document is where the text has no <doc> tags or = headings =."}
            .oneOf({"file", "paragraph", "line"})
            .asAdvanced(),
        encodingSetting(),
    };
}

Declaration pieceDeclaration() {
    Setting stripAccents{"strip-accents", "Strip accents", false,
                         "With wordpiece: drop combining marks, as uncased BERT does. That merges different "
                         "words of Hindi or Japanese."};
    Setting alphabet{"alphabet", "Alphabet size", 0,
                     "With wordpiece: keep only this many of the most frequent characters; 0 keeps all. A word with "
                     "any other is unknown."};
    Declaration declaration = textDeclaration() + Declaration{mergesSetting(), std::move(stripAccents).asAdvanced(),
                                                              std::move(alphabet).atMost(1e6).asAdvanced()};
    Setting& tokenizer = declaration.front();
    tokenizer.choices.insert(tokenizer.choices.end(), {"bpe", "wordpiece"});
    tokenizer.help = "Unicode word breaks, tokens as written between spaces, characters, or learned subword tokens.";
    return declaration;
}

Declaration wordDeclaration() {
    Declaration declaration = withDefaults(textDeclaration(), {{"punctuation", true}});
    std::ranges::find(declaration, "punctuation", &Setting::name)->help = "Keep tokens with no letter, digit or emoji.";
    declaration.front().choices = {"words", "whitespace"};
    declaration.front().help = "Unicode word breaks, or tokens exactly as written between spaces.";
    return declaration;
}

Json withTextDefaults(Json given, const Json& corpusDefaults) {
    for (const auto& item : corpusDefaults.items()) given.emplace(item.key(), Json(item.value()));
    if (given.value("tokenizer", "") == "wordpiece") {
        given.emplace("punctuation", true);
    } else if (given.value("tokenizer", "words") != "words") {
        given.emplace("fold-case", false);
        given.emplace("punctuation", true);
        given["sentences"] = "line";
    }
    return given;
}

TextSettings::TextSettings(const Settings& settings)
    : tokenizer(settings.text("tokenizer") == "words"       ? Tokenizer::Words
                : settings.text("tokenizer") == "chars"     ? Tokenizer::Chars
                : settings.text("tokenizer") == "bpe"       ? Tokenizer::Bpe
                : settings.text("tokenizer") == "wordpiece" ? Tokenizer::WordPiece
                                                            : Tokenizer::Whitespace),
      foldCase(settings.flag("fold-case")),
      keepPunctuation(settings.flag("punctuation")),
      linesAreSentences(settings.text("sentences") == "line"),
      documents(settings.text("documents") == "file"   ? Documents::File
                : settings.text("documents") == "line" ? Documents::Line
                                                       : Documents::Paragraph),
      tidy(settings.flag("tidy") && (tokenizer == Tokenizer::Words || tokenizer == Tokenizer::WordPiece)),
      stripAccents(tokenizer == Tokenizer::WordPiece && settings.flag("strip-accents")) {}

TextSettings TextSettings::from(const Json& given, const Json& corpusDefaults) {
    const Declaration declaration = pieceDeclaration();
    return TextSettings(Settings(
        declaration, withTextDefaults(declaredAmong(declaration, given), declaredAmong(declaration, corpusDefaults))));
}

std::string TextSettings::normalise(std::string_view token) const {
    if (tokenizer != Tokenizer::Words && !foldCase) return std::string(token);
    QString text = qString(token);
    if (tokenizer == Tokenizer::Words) {
        // Undo what editors insert: curly apostrophes, soft hyphens, byte order marks and decomposed accents.
        text.replace(u'’', u'\'').remove(QChar::SoftHyphen).remove(QChar::ByteOrderMark);
        text = text.normalized(QString::NormalizationForm_C);
        for (char16_t ligature = u'ﬀ'; tidy && text.size() != std::ssize(token) && ligature <= u'ﬆ'; ++ligature)
            text.replace(ligature, QString(ligature).normalized(QString::NormalizationForm_KC));
        // Unicode lower-cases İ to i with a combining dot.
        if (tidy && foldCase) text.replace(u'İ', u'i');
    }
    return (foldCase ? text.toLower() : text).toStdString();
}

}  // namespace lexiscope
