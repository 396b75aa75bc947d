#pragma once

#include <deque>

#include "core/lessons/lesson.h"
#include "views/pages/page.h"
#include "views/window/page_parts.h"

namespace lexiscope {

/// Shows a few of a page's own cards and controls, large and still live, by borrowing the widgets themselves.
class Stage : public QWidget {
public:
    Stage() { setLayout(column_); }

    /// Shows the cards that the step names, or the page's two largest if it names none, under the page's typed text.
    /// The step may also name `extra`, which must be in a layout of its own.
    void showStep(Page& page, const ViewState& view, const LessonStep& step, Card* extra);
    /// Shows cards side by side, under all the controls of their page. Nothing moves if these are on show already.
    void showWithControls(Page& page, const std::vector<Card*>& cards);
    void showWhole(Page& page);
    /// Returns all borrowed widgets to their page.
    void clear();

    const std::vector<std::vector<Card*>>& cards() const { return cards_; }
    /// Returns the text of each field that is shown.
    QStringList texts() const;

private:
    void borrow(QWidget* widget, QHBoxLayout* row, int stretch);
    void addControls(const std::vector<QWidget*>& widgets);
    void addCards(const std::vector<Card*>& cards, int stretch);

    QVBoxLayout* column_ = makeColumn({}, 10);
    QPointer<Page> page_;
    std::deque<Loan> loans_;
    std::vector<std::vector<Card*>> cards_;
    std::vector<std::vector<QWidget*>> controls_;
    std::vector<QLineEdit*> fields_;
};

}  // namespace lexiscope
