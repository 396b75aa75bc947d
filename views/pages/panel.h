#pragma once

#include <QComboBox>
#include <set>

#include "views/pages/inquiry.h"

namespace lexiscope {

/// The cards of one tab of a page.
class Panel : public QWidget {
    Q_OBJECT

public:
    virtual void ask(const Inquiry& inquiry) = 0;

    /// A box of numbers for one of the view's choices.
    QComboBox* comboFor(const std::string& key, const QString& name);

Q_SIGNALS:
    /// Changes to the view's choices; a null takes one away.
    void chosen(const Json& changes);
    void queryPicked(const std::string& query);
};

/// Offers the usual numbers and the current one. `pattern` has %1 for a number, and `zero` names 0.
void showNumbers(QComboBox* combo, std::set<size_t> usual, size_t current, const QString& pattern,
                 const QString& zero = {});

QStringList visibleTokens(const std::vector<std::string>& tokens);

}  // namespace lexiscope
