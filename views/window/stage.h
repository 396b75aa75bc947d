#pragma once

#include <QPointer>

#include <deque>

#include "views/pages/page.h"
#include "views/widgets/card.h"

namespace lexiscope {

/// Shows a few of a page's own cards and its typed text, large and still live, by borrowing the widgets themselves.
class Stage : public QWidget {
public:
    Stage();
    /// Those that the step names, or if it names none, the page's two largest.
    void showCards(Page& page, const ViewState& view, const LessonStep& step);
    void showWhole(Page& page);
    /// Gives everything back.
    void clear();

    const std::vector<std::vector<Card*>>& cards() const { return cards_; }
    /// What is typed in the fields on show.
    QStringList texts() const;

private:
    /// Keeps a widget's place in its layout, and puts it back there.
    class Loan {
    public:
        explicit Loan(QWidget* widget);
        ~Loan();
        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;

    private:
        QPointer<QWidget> widget_;
        QPointer<QWidget> place_ = new QWidget;
        QSizePolicy policy_;
    };

    void addRow(const std::vector<QWidget*>& widgets, int stretch);

    QVBoxLayout* column_ = new QVBoxLayout(this);
    QPointer<Page> page_;
    std::deque<Loan> loans_;
    std::vector<std::vector<Card*>> cards_;
    std::vector<QLineEdit*> fields_;
};

}  // namespace lexiscope
