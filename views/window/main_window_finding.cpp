// The part of the main window that finds cards and runs, and enlarges a card.

#include <QCursor>

#include "views/window/command_palette.h"
#include "views/window/main_window.h"
#include "views/window/page_parts.h"

namespace lexiscope {
namespace {

Card* cardAround(QWidget* widget) {
    while (widget != nullptr && dynamic_cast<Card*>(widget) == nullptr) widget = widget->parentWidget();
    return static_cast<Card*>(widget);
}

}  // namespace

Card* MainWindow::cardInHand() const {
    // A user of the keyboard may have left the pointer anywhere.
    Card* focused = cardAround(focusWidget());
    if (focused != nullptr && focused->isVisible() && testAttribute(Qt::WA_KeyboardFocusChange)) return focused;
    for (Card* card : {cardAround(childAt(mapFromGlobal(QCursor::pos()))), focused}) {
        if (card != nullptr && card->isVisible()) return card;
    }
    std::vector<Card*> cards = PageParts(lesson_->isOpen() ? lesson_->page() : *current_).cards;
    std::erase_if(cards, [](const Card* card) { return !card->isVisible(); });
    return cards.empty() ? nullptr : cards.front();
}

void MainWindow::toggleEnlarged(Card& card) {
    if (lesson_->isOpen()) return lesson_->toggleEnlarged(card.kind());
    if (!spotlight_->isOpen()) {
        frame_->hide();
        spotlight_->open(*current_, card.kind());
        spotlight_->single(card);
    } else if (!spotlight_->single(card) && !presenting()) {
        showPage(std::string(current_->name()));
    }
}

Card& MainWindow::enlarge(const QString& kind) {
    const std::vector<Card*> cards = PageParts(*current_).shownCards();
    const auto found = std::ranges::find_if(
        cards, [&](const Card* card) { return card->kind() == kind || card->accessibleName() == kind; });
    if (found == cards.end()) {
        Words kinds;
        for (const Card* card : cards) kinds.push_back(inQuotes(card->kind().toStdString()));
        throw UsageError("This view has no card {}. It has {}.", inQuotes(kind.toStdString()), join(kinds, ", "));
    }
    frame_->hide();
    spotlight_->open(*current_, (*found)->kind());
    return **found;
}

void MainWindow::openPalette() {
    auto* palette = new CommandPalette(this, session_, pageNames());
    connect(palette, &CommandPalette::pageChosen, this, &MainWindow::showPage);
    connect(palette, &CommandPalette::cardChosen, this, &MainWindow::findCard);
    connect(palette, &CommandPalette::runChosen, this, &MainWindow::findRun);
    applyScale(*palette);
    palette->open();
}

void MainWindow::findCard(const IndexedCard& card) {
    ViewState view = page(card.page).view();
    if (*card.tab != '\0') view.choices["tab"] = card.tab;
    const auto suits = [&](const Run& run) { return !run.weights.empty() && hasCapability(run, card.capability); };
    const std::vector<Run> runs = session_.listedRuns();
    if (!card.capability.empty() && (view.runs.empty() || !suits(*session_.run(view.runs.front())))) {
        if (const auto other = std::ranges::find_if(runs, suits); other != runs.end()) view.runs = {other->id};
    }
    open(view);
    if (failureOf([&] { enlarge(card.kind); }))
        showNotice(qString(inQuotes(card.kind) + " appears here when a run or a text that suits it is chosen."));
}

void MainWindow::findRun(const std::string& id) {
    if (session_.run(id) == nullptr) return;
    const bool fits = !lesson_->isOpen() && std::ranges::count(current_->fittingRuns(), id, &Run::id) > 0;
    fits ? current_->showOnly({id}) : open(viewOfRun(*session_.run(id)));
}

}  // namespace lexiscope
