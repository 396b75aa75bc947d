#include "views/widgets/glossary.h"

#include <algorithm>

#include "views/theme/theme.h"
#include "views/widgets/form_words.h"

namespace lexiscope {
namespace {

/// The window mostly uses these words in their everyday sense, or in another than the glossary's.
const QStringList everydayWords{"Card", "Run",    "View",   "Source",  "Setting",  "Marks", "Step",      "Map",
                                "Span", "Family", "Lesson", "Weights", "Position", "Task",  "Workspace", "Queue"};

/// The entries for these give one meaning in each sentence.
const QStringList ambiguousWords{"Head", "Query", "Mask", "Embedding"};

QRegularExpression usesOf(const QString& name) {
    QStringList forms;
    for (QString form : name.split(", ")) {
        if (form.endsWith('s') && form.mid(1) == form.mid(1).toLower() && !form.endsWith("ss")) form.chop(1);
        forms << QRegularExpression::escape(form);
    }
    return QRegularExpression(R"((?<![\w-])(?:)" + forms.join('|') + R"()(?:e?s)?(?![\w]))",
                              QRegularExpression::CaseInsensitiveOption);
}

}  // namespace

QString GlossaryTerm::inShort() const {
    static const QRegularExpression end(R"((?<=\.) (?=[A-Z0-9“]))");
    return ambiguousWords.contains(name) ? meaning : meaning.section(end, 0, 0);
}

const std::vector<GlossaryTerm>& glossary() {
    static const std::vector<GlossaryTerm> terms = [] {
        const QRegularExpression link(R"(\[([^\]]+)\]\([^)]*\))");
        const QRegularExpression flags(R"( \(`--[^)]*\))");
        std::vector<GlossaryTerm> found;
        const QRegularExpression row(R"(^\| (?!Term |---)(.+?) \| (.+) \|$)", QRegularExpression::MultilineOption);
        for (const QRegularExpressionMatch& match : row.globalMatch(QString::fromUtf8(resource(":/glossary.md")))) {
            const QString name = match.captured(1).remove('`');
            found.push_back(
                {name, inFormWords(match.captured(2).replace(link, R"(\1)").remove(flags).remove('`').remove('\\')),
                 usesOf(name)});
        }
        return found;
    }();
    return terms;
}

std::vector<const GlossaryTerm*> termsIn(const QString& text) {
    static const QRegularExpression quoted("“[^”]*”");
    const QString own = QString(text).remove(quoted);
    std::multimap<qsizetype, const GlossaryTerm*> byPlace;
    for (const GlossaryTerm& term : glossary()) {
        // Compiling every term's pattern would take too long for a tool tip.
        const auto mayOccur = [&](const QString& form) { return own.contains(form.chopped(1), Qt::CaseInsensitive); };
        if (everydayWords.contains(term.name) || std::ranges::none_of(term.name.split(", "), mayOccur)) continue;
        if (const QRegularExpressionMatch match = term.uses.match(own); match.hasMatch())
            byPlace.emplace(match.capturedStart(), &term);
    }
    std::vector<const GlossaryTerm*> terms;
    for (const auto& [place, term] : byPlace) terms.push_back(term);
    return terms;
}

QString explanationsOf(const std::vector<const GlossaryTerm*>& terms) {
    QString text;
    for (const GlossaryTerm* term : terms)
        text += QString("<p style='margin:3px 0'><b>%1.</b> %2</p>")
                    .arg(term->name.toHtmlEscaped(), term->inShort().toHtmlEscaped());
    return text;
}

}  // namespace lexiscope
