#include "views/window/side_bar.h"

#include <QEvent>
#include <QGridLayout>

#include "views/theme/theme.h"

namespace lexiscope {

SideBar::SideBar(Session& session, const std::vector<std::string>& pages) : runs_(new RunPanel(session)) {
    setObjectName("sideBar");
    setFixedWidth(232);
    QLabel* brand = makeLabel("Lexiscope", "brand");
    brand->setContentsMargins(6, 0, 0, 0);
    QPushButton* search =
        makeIconButton("search", "Find a page, card, run, lesson or term (Ctrl+K)", [this] { Q_EMIT searchWanted(); });
    // Two columns leave most of the height to the runs.
    auto* grid = new QGridLayout;
    grid->setSpacing(2);
    const int rows = static_cast<int>(pages.size() + 1) / 2;
    for (const std::string& page : pages) {
        const QString title = qString(capitalised(page));
        QPushButton* button = makeButton(" " + title, "nav", [this, page] { Q_EMIT pageChosen(page); });
        button->setObjectName(qString(page));
        button->setAccessibleName(title + " page");
        button->setCheckable(true);
        button->setToolTip(pageShortcut(page, pages).toString(QKeySequence::NativeText));
        grid->addWidget(button, grid->count() % rows, grid->count() / rows);
        pages_.addButton(button);
    }
    theme_->setAccessibleName("Switch between light and dark");
    theme_->setObjectName("theme");
    setLayout(makeColumn({makeRow({brand, nullptr, search}),
                          grid,
                          {runs_, 1},
                          makeRow({{theme_, 1}, makeButton("About", "link", [this] { Q_EMIT aboutWanted(); })}, 2)},
                         12, {10, 18, 11, 10}));
    restyle();
}

void SideBar::showPage(Page& page) {
    findChild<QPushButton*>(qString(page.name()))->setChecked(true);
    runs_->showPage(page);
}

void SideBar::restyle() {
    for (QAbstractButton* button : pages_.buttons() + QList<QAbstractButton*>{theme_}) {
        button->setIcon(themedIcon(button->objectName()));
        button->setIconSize({18, 18});
    }
    theme_->setText(theme().dark ? " Light theme" : " Dark theme");
}

void SideBar::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange) restyle();
}

QKeySequence pageShortcut(const std::string& page, std::vector<std::string> pages) {
    if (page == "inside") return {"Ctrl+I"};
    std::erase(pages, "inside");
    return {QString("Ctrl+%1").arg((std::ranges::find(pages, page) - pages.begin() + 1) % 10)};
}

}  // namespace lexiscope
