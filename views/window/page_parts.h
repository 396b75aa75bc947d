#pragma once

#include <QPointer>

#include "views/widgets/card.h"

namespace lexiscope {

/// Leaves a placeholder where a widget was in its layout, and puts the widget back on destruction.
class Loan {
public:
    explicit Loan(QWidget* widget);
    ~Loan();
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;

private:
    QPointer<QWidget> widget_;
    QPointer<QWidget> placeholder_;
    QSizePolicy policy_;
};

/// What a page is made of in its present state, in reading order. A widget on loan counts where it belongs.
struct PageParts {
    explicit PageParts(const QWidget& page);

    /// Includes hidden cards, since an answer may yet show them, and all the cards of a deck.
    std::vector<Card*> cards;
    /// Rows of the widgets that lie outside the cards.
    std::vector<std::vector<QWidget*>> controls;

    /// Returns the cards that are not hidden.
    std::vector<Card*> shownCards() const;
    /// Returns the text fields among the controls that are not hidden and not empty.
    std::vector<QLineEdit*> filledFields() const;

private:
    void collect(const QLayout* layout);
};

}  // namespace lexiscope
