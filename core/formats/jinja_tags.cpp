#include "core/formats/jinja_tags.h"

#include <QRegularExpression>

#include "core/base/error.h"
#include "core/base/strings.h"

namespace lexiscope::jinja {
namespace {

/// An expression is evaluated by recursion, so its length is bounded.
constexpr size_t mostLexemes = 1000;

QString withoutEscapes(const QString& text) {
    static const QRegularExpression escape(R"(\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[ntr\\'"\n]))");
    return replaceMatches(text, escape, [](const QRegularExpressionMatch& match) {
        const QString code = match.captured(1);
        if (code.size() > 1) return QString(QChar(code.sliced(1).toUShort(nullptr, 16)));
        return code == "n" ? "\n" : code == "t" ? "\t" : code == "r" ? "\r" : code == "\n" ? QString() : code;
    });
}

QRegularExpressionMatch matchAt(const QRegularExpression& pattern, const QString& source, qsizetype offset) {
    return pattern.match(
        source, offset, QRegularExpression::NormalMatch,
        QRegularExpression::AnchorAtOffsetMatchOption | QRegularExpression::DontCheckSubjectStringMatchOption);
}

/// Reads the lexemes of a tag from `offset` on, and returns the offset after its end.
qsizetype readTag(const QString& source, qsizetype offset, Tag& tag) {
    static const QRegularExpression valueEnd(R"(\s*+(-\}\}\s*|\}\}))");
    static const QRegularExpression statementEnd(R"(\s*+(-%\}\s*|\+%\}|%\}\n?))");
    static const QRegularExpression lexeme(
        R"(\s*+(?:([A-Za-z_]\w*)|(\d+(?:\.\d+)?)|('(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")|([=!<>]=|//|[^\s'"])))",
        QRegularExpression::DotMatchesEverythingOption);
    for (int braces = 0; tag.lexemes.size() < mostLexemes;) {
        const auto end = matchAt(tag.kind == Tag::Kind::Value ? valueEnd : statementEnd, source, offset);
        if (braces <= 0 && end.hasMatch()) return end.capturedEnd();
        const auto next = matchAt(lexeme, source, offset);
        if (!next.hasMatch()) throw Error("has a tag or a quotation that is never closed");
        // The pattern's groups are in the order of the kinds.
        const auto kind = static_cast<Lexeme::Kind>(next.lastCapturedIndex() - 1);
        const QString text = next.captured(next.lastCapturedIndex());
        braces += text == "{" ? 1 : text == "}" ? -1 : 0;
        tag.lexemes.push_back(
            {kind, (kind == Lexeme::Kind::Text ? withoutEscapes(text.sliced(1).chopped(1)) : text).toStdString()});
        offset = next.capturedEnd();
    }
    throw Error("has a tag of over {} words and signs", withCommas(mostLexemes));
}

}  // namespace

std::vector<Tag> splitTags(std::string_view written) {
    static const QRegularExpression opening(R"(\{([{%#])([-+]?))");
    static const QRegularExpression commentEnd(R"(.*?(-#\}\s*|\+#\}|#\}\n?))",
                                               QRegularExpression::DotMatchesEverythingOption);
    QString source = wholeQString(written).replace("\r\n", "\n").replace('\r', '\n');
    if (source.endsWith('\n')) source.chop(1);
    std::vector<Tag> tags;
    for (qsizetype offset = 0; offset < source.size();) {
        const auto next = opening.match(source, offset, QRegularExpression::NormalMatch,
                                        QRegularExpression::DontCheckSubjectStringMatchOption);
        qsizetype end = next.hasMatch() ? next.capturedStart() : source.size();
        if (next.captured(2) == "-") {
            while (end > offset && source.at(end - 1).isSpace()) --end;
        } else if (next.hasMatch() && next.captured(1) != "{" && next.captured(2).isEmpty()) {
            qsizetype line = end;
            while (line > offset && (source.at(line - 1) == ' ' || source.at(line - 1) == '\t')) --line;
            if (line == 0 || source.at(line - 1) == '\n') end = line;
        }
        if (end > offset) tags.push_back({Tag::Kind::Text, source.sliced(offset, end - offset).toStdString(), {}});
        if (!next.hasMatch()) break;
        if (next.captured(1) == "#") {
            offset = matchAt(commentEnd, source, next.capturedEnd()).capturedEnd();
            if (offset < 0) throw Error("has a comment that is never closed");
        } else {
            tags.push_back({next.captured(1) == "{" ? Tag::Kind::Value : Tag::Kind::Statement, {}, {}});
            offset = readTag(source, next.capturedEnd(), tags.back());
        }
    }
    return tags;
}

}  // namespace lexiscope::jinja
