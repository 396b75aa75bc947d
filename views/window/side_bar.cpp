#include "views/window/side_bar.h"

#include <QEvent>

#include "views/theme/theme.h"

namespace lexiscope {

SideBar::SideBar(const std::vector<std::string>& pages) {
    setObjectName("sideBar");
    setFixedWidth(232);
    QVBoxLayout* column = makeColumn({}, 2, {10, 18, 11, 14});
    setLayout(column);
    QLabel* brand = makeLabel("Lexiscope", "brand");
    brand->setContentsMargins(10, 0, 0, 14);
    column->addWidget(brand);
    for (const std::string& page : pages) {
        const QString title = qString(capitalised(page));
        QPushButton* button = makeButton(" " + title, "nav", [this, page] { Q_EMIT pageChosen(page); });
        button->setObjectName(qString(page));
        button->setAccessibleName(title + " page");
        button->setCheckable(true);
        button->setToolTip(QKeySequence(QString("Ctrl+%1").arg((pages_.buttons().size() + 1) % 10))
                               .toString(QKeySequence::NativeText));
        pages_.addButton(button);
        column->addWidget(button);
    }
    heading_->setContentsMargins(10, 22, 0, 6);
    column->addWidget(heading_);
    column->addWidget(runs_, 1);
    theme_->setAccessibleName("Switch between light and dark");
    theme_->setObjectName("theme");
    column->addLayout(makeRow({{theme_, 1}, makeButton("About", "link", [this] { Q_EMIT aboutWanted(); })}, 2));
    column->addSpacing(6);
    column->addWidget(makeButton("Train a model", "primary", [this] { Q_EMIT pageChosen("train"); }));
    restyle();
    connect(runs_, &RunList::picked, this, &SideBar::runPicked);
}

void SideBar::showPage(const Page& page) {
    findChild<QPushButton*>(qString(page.name()))->setChecked(true);
    std::vector<Run> runs = page.fittingRuns();
    for (const Run& shown : page.shownRuns()) {
        if (const auto listed = std::ranges::find(runs, shown.id, &Run::id); listed != runs.end())
            listed->colour = shown.colour;
    }
    heading_->setVisible(!runs.empty());
    runs_->setRuns(runs, page.view().runs);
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

}  // namespace lexiscope
