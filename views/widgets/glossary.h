#pragma once

#include <QRegularExpression>
#include <QStringList>
#include <vector>

namespace lexiscope {

/// An entry of docs/glossary.md.
struct GlossaryTerm {
    QString name;
    QString meaning;
    QRegularExpression uses;  ///< Matches the term in running text, in the singular or the plural.

    /// Returns the meaning's first sentence, or all of it for a word with two meanings.
    QString inShort() const;
};

const std::vector<GlossaryTerm>& glossary();

/// Returns the technical terms that a text uses, in its order. Words in quotes are the user's, and are passed over.
std::vector<const GlossaryTerm*> termsIn(const QString& text);

/// Returns rich text that explains each term in a sentence.
QString explanationsOf(const std::vector<const GlossaryTerm*>& terms);

}  // namespace lexiscope
