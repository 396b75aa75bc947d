#include "views/window/about.h"

#include <QDialog>

#include "core/base/strings.h"
#include "core/kernels/dispatch.h"
#include "views/theme/theme.h"
#include "views/widgets/controls.h"

namespace lexiscope {

void showAbout(QWidget* parent, const QString& workspace) {
    QDialog dialog(parent);
    dialog.setWindowTitle("About Lexiscope");
    auto* column = new QVBoxLayout(&dialog);
    column->setContentsMargins(28, 24, 28, 20);
    column->setSpacing(4);
    column->setSizeConstraint(QLayout::SetFixedSize);
    auto* icon = new QLabel;
    icon->setPixmap(themedIcon("lexiscope").pixmap(theme().dp(40)));
    column->addLayout(makeRow({icon, makeLabel("Lexiscope " LEXISCOPE_VERSION, "title"), nullptr}, 12));
    const auto section = [&](const QString& heading, const QString& text) {
        column->addSpacing(12);
        column->addWidget(makeLabel(heading, "heading"));
        QLabel* label = makeLabel(text, "muted", Wrap::Yes);
        label->setFixedWidth(theme().dp(520));
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        column->addWidget(label);
    };
    section("Licence",
            "Free software under the GNU General Public License, version 3 or later. It comes with no warranty.");
    section("Built-in data",
            "GCIDE, the GNU Collaborative International Dictionary of English (GPL). WordNet 3.0 (© 2006 Princeton "
            "University). The Ding dictionary (GPL; © Frank Richter, TU Chemnitz). The King James Bible (1611). The "
            "analogy questions, n-best lists, the examples of word senses and the lessons' own sentences are "
            "model-written.");
    section("Built on", QString("Qt %1, QCustomPlot, SQLite, Eigen, ICU, libarchive, HDF5, fmt, JSON for Modern C++, "
                                "CLI11, and the typefaces Inter and Computer Modern.")
                            .arg(qVersion()));
    section("On this machine",
            QString("The kernels use %1. The workspace is %2").arg(qString(kernels::instructionSet()), workspace));
    column->addSpacing(12);
    column->addLayout(makeRow({nullptr, makeButton("Close", "primary", [&] { dialog.accept(); })}));
    dialog.exec();
}

}  // namespace lexiscope
