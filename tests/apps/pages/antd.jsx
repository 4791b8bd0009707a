import { Button, DatePicker, Form, Input, InputNumber, Menu, Radio, Select, Switch } from 'antd';
import { createRoot } from 'react-dom/client';

const options = (...labels) => labels.map(label => ({ label, value: label }));
const initialValues = {
  name: 'Old name',
  from: 'Chad',
  to: 'Chad',
  extras: ['Meals'],
  seats: 1,
  cabin: 'Economy',
  insured: false,
};
const bookings = [];
const menuClicks = [];
window.model = () => ({ bookings, menuClicks });

function Booking() {
  const book = ({ day, ...rest }) => bookings.push({ ...rest, day: day?.format('YYYY-MM-DD') });
  return (
    <>
      <Menu
        mode="horizontal"
        items={['Mali', 'Niger', 'Oman'].map(key => ({ key, label: key }))}
        onClick={({ key }) => menuClicks.push(key)}
      />
      <Form initialValues={initialValues} onFinish={book} style={{ width: 500 }}>
        <Form.Item label="Name" name="name">
          <Input />
        </Form.Item>
        <Form.Item label="From" name="from">
          <Select options={options('Chad', 'Mali', 'Oman')} />
        </Form.Item>
        <Form.Item label="To" name="to">
          <Select showSearch options={options('Chad', 'Equatorial Guinea', 'Guinea-Bissau', 'Guinea', 'Mali', 'Nigeria')} />
        </Form.Item>
        <Form.Item label="Extras" name="extras">
          <Select mode="multiple" options={options('Meals', 'Lounge', 'Luggage')} />
        </Form.Item>
        <Form.Item label="Day" name="day">
          <DatePicker />
        </Form.Item>
        <Form.Item label="Seats" name="seats">
          <InputNumber />
        </Form.Item>
        <Form.Item label="Cabin" name="cabin">
          <Radio.Group options={options('Economy', 'Business')} />
        </Form.Item>
        <Form.Item label="Insured" name="insured">
          <Switch />
        </Form.Item>
        <Form.Item label="Code" name="code">
          <Input.OTP length={6} />
        </Form.Item>
        <Button htmlType="submit">Book</Button>
      </Form>
    </>
  );
}

createRoot(document.querySelector('main')).render(<Booking />);
