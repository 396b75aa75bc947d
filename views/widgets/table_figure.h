#pragma once

#include <QTableView>

#include "views/plots/figure.h"

namespace lexiscope {

/// A table to read and scroll.
class TableFigure : public Figure {
    Q_OBJECT

public:
    /// `wideColumn` takes the spare width; if it is -1, the columns of text share it.
    explicit TableFigure(int wideColumn = 0);

    /// `colours` gives each row a dot in a run's colour. If the table's shape is unchanged, so are the scrolling and
    /// the current row.
    void setTable(Table contents, std::vector<int> colours = {});
    /// Gives each row two lines, for cells that hold sentences.
    void wrapRows();
    /// Sets the rows close together, for a short calculation. If they still do not fit, its last line stays in view.
    void tightenRows();
    void setCurrentRow(int row);
    int currentRow() const { return view_->currentIndex().row(); }
    void paintFigure(QPainter& painter, QSize size) override;
    QSize exportSize() const override;
    QSize minimumSizeHint() const override;

Q_SIGNALS:
    /// Emitted on a click or Enter.
    void picked(int row);

protected:
    void changeEvent(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    class Model;
    void fit();
    int rowHeight() const;

    int wideColumn_;
    bool wraps_ = false;
    bool tight_ = false;
    Model* model_;
    QTableView* view_ = new QTableView;
};

}  // namespace lexiscope
