#pragma once

#include <QPointer>

#include <deque>

#include "views/pages/page.h"
#include "views/widgets/card.h"

namespace lexiscope {

/// Shows a few of a page's own cards and its typed text, large and still live, by borrowing the widgets themselves.
class Stage : public QWidget {
public:
    Stage() { setLayout(column_); }
    /// Shows the cards that the step names, or the page's two largest if it names none.
    void showCards(Page& page, const ViewState& view, const LessonStep& step);
    void showWhole(Page& page);
    /// Returns all borrowed widgets to their page.
    void clear();

    const std::vector<std::vector<Card*>>& cards() const { return cards_; }
    /// Returns the text of each field that is shown.
    QStringList texts() const;

private:
    /// Leaves a placeholder where a widget was in its layout, and puts the widget back on destruction.
    class Loan {
    public:
        explicit Loan(QWidget* widget);
        ~Loan();
        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;

    private:
        QPointer<QWidget> widget_;
        QPointer<QWidget> placeholder_ = new QWidget;
        QSizePolicy policy_;
    };

    void addRow(const std::vector<QWidget*>& widgets, int stretch);

    QVBoxLayout* column_ = makeColumn({}, 10);
    QPointer<Page> page_;
    std::deque<Loan> loans_;
    std::vector<std::vector<Card*>> cards_;
    std::vector<QLineEdit*> fields_;
};

}  // namespace lexiscope
