#include "core/eval/word_query.h"

#include <QRegularExpression>
#include <QRegularExpressionMatch>
#include <algorithm>

#include "core/base/strings.h"
#include "core/eval/spelling.h"
#include "core/formats/number_reader.h"

namespace lexiscope {
namespace {

/// Words, and the operator before each; the first word's is empty unless the query starts with a sign.
struct Piece {
    QString sign;
    QString text;
};

/// Cuts text at the matches of `operators` that are outside quotes.
std::vector<Piece> cut(const QString& text, const QString& operators) {
    const QRegularExpression pattern(R"((?<![^\s+*:=-])["“](?:.+?)["”](?![^\s+:=-])(*SKIP)(*FAIL)|)" + operators,
                                     QRegularExpression::UseUnicodePropertiesOption);
    std::vector<Piece> pieces(1);
    qsizetype begin = 0;
    for (const QRegularExpressionMatch& match : pattern.globalMatch(text)) {
        pieces.back().text = text.mid(begin, match.capturedStart() - begin).trimmed();
        pieces.push_back({match.captured().replace(QRegularExpression("[−–—]"), "-"), {}});
        begin = match.capturedEnd();
    }
    pieces.back().text = text.mid(begin).trimmed();
    return pieces;
}

QString unquoted(const QString& text) {
    static const QRegularExpression quotes(R"(^["“](.+)["”]$)");
    const QRegularExpressionMatch match = quotes.match(text);
    return match.hasMatch() ? match.captured(1) : text;
}

class QueryParser {
public:
    explicit QueryParser(const WordVectors& vectors) : vectors_(vectors) {}

    WordQuery parse(const QString& text) {
        std::vector<Piece> pieces = piecesOf(text);
        if (pieces.size() > 1 && pieces.front().text.isEmpty()) pieces.erase(pieces.begin());
        QStringList signs;
        for (const Piece& piece : pieces) signs << piece.sign;

        const bool proportion = signs == QStringList{"", ":", "::", ":"} || signs == QStringList{"", ":", "::"};
        if (proportion ? pieces.size() == 4 : signs.back() == "=" && pieces.size() > 1) {
            const QString& last = pieces.back().text;
            if (!last.isEmpty() && last != "?") query_.expected = wordOf(last);
            pieces.pop_back();
        }
        if (proportion) pieces = {{"", pieces[1].text}, {"-", pieces[0].text}, {"+", pieces[2].text}};
        for (const Piece& piece : pieces) addTerm(piece);
        return std::move(query_);
    }

private:
    bool known(const QString& word) const { return vectors_.find(word.toStdString()).has_value(); }

    /// Splits a query into terms. Operators between spaces always split; others split only what is not a known word.
    std::vector<Piece> piecesOf(const QString& text) const {
        if (known(text)) return {{"", text}};
        // A hyphen between two letters is a minus only in a sum that is written without spaces, as king-man+woman.
        const bool tight = text.contains(QRegularExpression(R"([^\s+]\+[^\s+])")) &&
                           !text.contains(QRegularExpression(R"(\s[-−–—]\s)"));
        const QString operators = tight ? "::|[-−–—+:=]" : R"(::|[−+:=]|(?<!\w)[-–—]|[-–—](?!\w))";
        std::vector<Piece> pieces;
        for (const Piece& spaced : cut(text, R"((?<!\S)(?:::|[-−–—+:=])(?!\S))")) {
            std::vector<Piece> inner{spaced};
            if (!known(spaced.text)) inner = withWordsWhole(cut(spaced.text, operators));
            inner.front().sign = spaced.sign;
            pieces.insert(pieces.end(), inner.begin(), inner.end());
        }
        return pieces;
    }

    /// Puts a known word such as e-mail together again, where its hyphens were taken for signs.
    std::vector<Piece> withWordsWhole(std::vector<Piece> pieces) const {
        for (auto first = pieces.begin(); first != pieces.end(); ++first) {
            QString joined = first->text;
            auto end = first + 1;
            for (auto next = end; next != pieces.end() && next->sign == "-"; ++next) {
                joined += '-' + next->text;
                if (!known(joined)) continue;
                first->text = joined;
                end = next + 1;
            }
            pieces.erase(first + 1, end);
        }
        return pieces;
    }

    WordId wordOf(const QString& text) const {
        return requireWord(vectors_, (known(text) ? text : unquoted(text)).toStdString());
    }

    void addTerm(const Piece& piece) {
        if (piece.text.isEmpty() || !QStringList{"", "+", "-"}.contains(piece.sign)) {
            throw Error("Type a word, a sum such as “king - man + woman”, or “man : king :: woman : ?”.");
        }
        static const QRegularExpression weighted(R"(^([\d.,]+)\s*[*×]\s*(.+)$)");
        const QRegularExpressionMatch match = weighted.match(piece.text);
        const auto weight =
            known(piece.text) ? std::nullopt : NumberReader().read<float>(match.captured(1).toStdString());
        query_.terms.push_back(
            {wordOf(weight ? match.captured(2) : piece.text), weight.value_or(1) * (piece.sign == "-" ? -1.0F : 1.0F)});
    }

    const WordVectors& vectors_;
    WordQuery query_;
};

std::string didYouMean(std::vector<std::string> words) {
    std::ranges::transform(words, words.begin(), inQuotes);
    return words.empty() ? "" : fmt::format(" Did you mean {}?", join(words, " or "));
}

}  // namespace

bool WordQuery::mentions(WordId word) const {
    return std::ranges::find(terms, word, &Term::word) != terms.end();
}

std::optional<std::array<WordId, 3>> WordQuery::analogy() const {
    std::vector<Term> sorted = terms;
    std::ranges::stable_sort(sorted, {}, &Term::weight);
    if (sorted.size() != 3 || sorted[0].weight != -1 || sorted[1].weight != 1 || sorted[2].weight != 1)
        return std::nullopt;
    return std::array{sorted[0].word, sorted[1].word, sorted[2].word};
}

Vector WordQuery::sum(const WordVectors& vectors) const {
    Vector total(vectors.dimension());
    for (const Term& term : terms) addScaled(total, term.weight, vectors.unit(term.word));
    return total;
}

UnknownWord::UnknownWord(std::string missing, std::vector<std::string> similar)
    : NoVector("{} is not in the vocabulary.{}", inQuotes(missing), didYouMean(similar)),
      word(std::move(missing)),
      suggestions(std::move(similar)) {}

WordId requireWord(const WordVectors& vectors, std::string_view word) {
    if (const auto id = vectors.find(word)) return *id;
    if (const auto id = vectors.find(trimmed(word))) return *id;
    if (const auto id = vectors.compose(trimmed(word))) return *id;
    throw UnknownWord(std::string(word), spellingSuggestions(vectors.vocabulary().words, word, 3));
}

WordQuery parseWordQuery(const WordVectors& vectors, std::string_view text) {
    if (const auto word = vectors.find(text)) return {{{*word, 1}}, {}};
    return QueryParser(vectors).parse(qString(text).trimmed());
}

std::vector<std::string> unseenWords(const WordVectors& vectors, const WordQuery& query) {
    std::vector<std::string> words;
    for (const Term& term : query.terms) {
        if (WordVectors::isComposed(term.word)) words.emplace_back(vectors.word(term.word));
    }
    return words;
}

std::vector<std::string> listedWords(std::string_view text) {
    static const QRegularExpression separators(R"([,;，、\n\r\t])");
    static const QRegularExpression spaces(R"(\s)", QRegularExpression::UseUnicodePropertiesOption);
    const QString typed = qString(text).trimmed();
    std::vector<std::string> words;
    for (const QString& word : typed.split(typed.contains(separators) ? separators : spaces)) {
        if (!word.trimmed().isEmpty()) words.push_back(unquoted(word.trimmed()).toStdString());
    }
    return words;
}

std::string withWordReplaced(std::string_view query, std::string_view word, std::string_view replacement) {
    const QRegularExpression whole(R"((?<!\w)["“]?)" + QRegularExpression::escape(qString(word)) + R"(["”]?(?!\w))",
                                   QRegularExpression::UseUnicodePropertiesOption);
    return qString(query).split(whole).join(qString(asQueryWord(replacement))).toStdString();
}

std::string asQueryWord(std::string_view word) {
    static const QRegularExpression plain(R"(^[\w'.]+$)", QRegularExpression::UseUnicodePropertiesOption);
    return plain.match(qString(word)).hasMatch() ? std::string(word) : fmt::format("\"{}\"", word);
}

}  // namespace lexiscope
